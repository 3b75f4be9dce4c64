import { Modal, Text } from '@mantine/core';
import { useEffect, useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Keys } from '../../shared/keyboard/keys.tsx';
import { actions, type Action } from '../../shared/keyboard/registry.ts';
import { useStore } from '../../shared/store.ts';
import { t } from '../messages.ts';
import { groupActions } from './grouped-actions.ts';
import classes from './palette.module.css';

function matches({ label }: Action, text: string): boolean {
  const words = text.toLowerCase().split(/\s+/);
  return words.every((word) => label.toLowerCase().includes(word));
}

/** A combobox, so that a screen reader follows the arrow keys. */
export function Palette({ close }: { close: () => void }): ReactNode {
  const id = useId();
  const [text, setText] = useState('');
  const [position, setPosition] = useState(0);
  const groups = groupActions(useStore(actions).filter((action) => action.inPalette && matches(action, text)));
  const found = groups.flatMap(([, commands]) => commands);
  const selected = found[position];
  const selectedId = selected && `${id}-${position}`;

  useEffect(() => {
    if (selectedId) document.getElementById(selectedId)?.scrollIntoView({ block: 'nearest' });
  }, [selectedId]);

  const run = (command: Action): void => {
    close();
    command.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length > 0) setPosition((position + step + found.length) % found.length);
    else if (event.key === 'Enter' && selected && !event.nativeEvent.isComposing) run(selected);
    else return;
    event.preventDefault();
  };

  return (
    <Modal.Root opened onClose={close} size={560} yOffset="14dvh" returnFocus={false} transitionProps={{ duration: 0 }}>
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content aria-label={t('commands')}>
        <input
          autoFocus
          data-autofocus
          className={classes.search}
          role="combobox"
          aria-label={t('paletteSearch')}
          aria-expanded={found.length > 0}
          aria-controls={id}
          aria-activedescendant={selectedId}
          placeholder={t('paletteSearch')}
          value={text}
          onChange={({ currentTarget }) => {
            setText(currentTarget.value);
            setPosition(0);
          }}
          onKeyDown={onKeyDown}
        />
        <div id={id} role="listbox" aria-label={t('commands')} className={classes.list} hidden={found.length === 0}>
          {groups.map(([heading, commands]) => (
            <div key={heading} role="group" aria-label={heading}>
              <div className={classes.heading} aria-hidden>
                {heading}
              </div>
              {commands.map((command) => {
                const index = found.indexOf(command);
                return (
                  <div
                    key={index}
                    id={`${id}-${index}`}
                    role="option"
                    aria-selected={command === selected}
                    className={classes.option}
                    onPointerMove={() => setPosition(index)}
                    onClick={() => run(command)}
                  >
                    {command.label}
                    {command.keys && <Keys keys={command.keys} />}
                  </div>
                );
              })}
            </div>
          ))}
        </div>
        {found.length === 0 && (
          <Text component="output" display="block" c="dimmed" size="sm" ta="center" p="lg">
            {t('paletteEmpty')}
          </Text>
        )}
      </Modal.Content>
    </Modal.Root>
  );
}
