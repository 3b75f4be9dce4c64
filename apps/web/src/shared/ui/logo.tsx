import type { ReactNode } from 'react';
import logo from './logo.svg';

export const Logo = ({ size = 22 }: { size?: number }): ReactNode => (
  <img src={logo} alt="" width={size} height={size} />
);
