import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { IconButton } from './button';

export interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  onClose(): void;
  /** Buttons, aligned right. */
  footer?: ReactNode;
  /** Stays in view above the footer, however far the body is scrolled. */
  alert?: ReactNode;
  /** Makes the body and the footer one form. */
  onSubmit?(event: SubmitEvent): void;
  children?: ReactNode;
}

const FIRST_CONTROL = 'input:enabled:not([aria-hidden]), select:enabled, textarea:enabled';

function Modal({ title, description, onClose, footer, alert, onSubmit, children, ...look }: DialogProps & Look) {
  const [opener] = useState(document.activeElement);
  const Body = onSubmit ? 'form' : 'div';
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    // React would carry it through the portal, to a form that the dialog was opened from.
    event.stopPropagation();
    onSubmit?.(event);
  };
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <div className={clsx('pointer-events-auto fixed inset-0 z-40 flex animate-appear bg-scrim', look.place)}>
          <Radix.Content
            role={look.role ?? 'dialog'}
            {...(!description && { 'aria-describedby': undefined })}
            // A stray click must not throw away what was typed.
            onInteractOutside={(event) => (onSubmit || look.role) && event.preventDefault()}
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              const content = event.target as HTMLElement;
              const find = (selector: string) => content.querySelector<HTMLElement>(selector);
              (find('[data-autofocus]') ?? find(FIRST_CONTROL) ?? content).focus();
            }}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            }}
            className={clsx(
              'flex max-h-full w-full flex-col rounded-xl border bg-surface shadow-float outline-none',
              look.size,
            )}
          >
            <div className="flex items-start gap-4 px-5 pt-4 pb-3">
              <div className="min-w-0 flex-1 [overflow-wrap:anywhere]">
                <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
                {description && <Radix.Description className="mt-0.5 text-muted">{description}</Radix.Description>}
              </div>
              <IconButton label="Close" icon={X} onClick={onClose} className="-mr-1.5" />
            </div>
            <Body {...(onSubmit && { onSubmit: submit, noValidate: true })} className="flex min-h-0 flex-1 flex-col">
              {children && (
                <div
                  tabIndex={onSubmit ? undefined : 0}
                  className="min-h-0 flex-1 overflow-y-auto px-5 pt-1 pb-5 -outline-offset-2"
                >
                  {children}
                </div>
              )}
              <div className="grid grid-cols-1 gap-2 px-5 pb-4 empty:hidden">{alert}</div>
              {footer && (
                <div className="flex items-center justify-end gap-2 rounded-b-xl border-t bg-page px-5 py-3">
                  {footer}
                </div>
              )}
            </Body>
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface Look {
  place: string;
  size: string;
  role?: 'alertdialog' | undefined;
}

/** Open for as long as it is rendered. It hangs from the top, so that a message appearing in it moves no field above. */
export function Dialog({ wide, ...props }: DialogProps & Pick<Look, 'role'> & { wide?: boolean }) {
  return (
    <Modal {...props} place="items-start justify-center px-4 pt-[8vh] pb-4" size={wide ? 'max-w-2xl' : 'max-w-lg'} />
  );
}

/** A dialog along the right edge, for the detail of a row. */
export function Drawer(props: DialogProps) {
  return <Modal {...props} place="justify-end p-2" size="max-w-xl" />;
}
