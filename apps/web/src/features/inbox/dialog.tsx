import { Modal, type ModalProps } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';

/** Open for as long as it is rendered. Mantine gives the focus back only to a dialog that closes before it goes. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  const [opener] = useState(document.activeElement);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  return <Modal opened returnFocus={false} closeOnClickOutside={false} {...props} />;
}
