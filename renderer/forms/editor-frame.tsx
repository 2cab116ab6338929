import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { UNKNOWN } from '../../proxy-core/contract/format';
import { Button } from '../ui/button';
import { Dialog, type DialogProps, Drawer } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { fieldWords } from './messages';
import { useUnsavedChanges } from './unsaved';
import type { EditorState } from './use-editor';

function spell(value: unknown): string {
  if (Array.isArray(value)) return value.map(spell).join('; ') || UNKNOWN;
  if (value === null || value === '') return UNKNOWN;
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value !== 'object') return String(value);
  const shown = Object.entries(value).filter(([name, part]) => name !== 'id' && part !== null);
  return shown.map(([name, part]) => `${fieldWords(name)} ${spell(part)}`).join(', ');
}

/** What stands in the way of a save and belongs to no single field. */
function Obstacle({ editor }: { editor: EditorState }) {
  if (editor.clashes.length === 0) return editor.error && <Notice tone="bad">{editor.error}</Notice>;
  return (
    <Notice tone="warn" title="Changed elsewhere while you were editing">
      {editor.clashes.map(({ name, theirs }) => (
        <p key={name} className="line-clamp-3 first-letter:uppercase">
          {fieldWords(name)} is now <strong className="font-medium">{spell(theirs)}</strong>
        </p>
      ))}
      <div className="mt-2 flex gap-2">
        <Button size="sm" onClick={editor.keepMine}>
          Save mine instead
        </Button>
        <Button size="sm" onClick={editor.takeTheirs}>
          Use theirs
        </Button>
      </div>
    </Notice>
  );
}

interface EditorFormProps {
  editor: EditorState;
  label: string;
  /** For a form that stays mounted on the routes below this one. */
  route?: string;
  children: ReactNode;
}

/** A form on a page. Its save bar floats in view while there is something to save. */
export function EditorForm({ editor, label, route, children }: EditorFormProps) {
  const [location] = useLocation();
  useUnsavedChanges(route ?? location, editor.dirty);
  const pending = editor.dirty || editor.saving;
  return (
    <form noValidate aria-label={label} onSubmit={editor.submit} className="grid grid-cols-1 gap-4">
      {children}
      <div className={clsx('pointer-events-none sticky bottom-4 z-20 flex justify-center', !pending && 'invisible')}>
        <div className="pointer-events-auto grid w-md max-w-full grid-cols-1 gap-2 rounded-xl border border-line-strong bg-surface p-2 shadow-float">
          <Obstacle editor={editor} />
          <div className="flex items-center gap-2 pl-2">
            <p className="flex-1 text-muted">Unsaved changes</p>
            <Button variant="ghost" onClick={editor.discard}>
              Discard
            </Button>
            <Button type="submit" variant="primary" busy={editor.saving} disabled={editor.clashes.length > 0}>
              Save
            </Button>
          </div>
        </div>
      </div>
    </form>
  );
}

interface EditorDialogProps extends Omit<DialogProps, 'footer' | 'onSubmit'> {
  editor: EditorState;
  action?: string;
  /** A button at the left of the footer. */
  aside?: ReactNode;
  drawer?: boolean;
}

export function EditorDialog({ editor, action = 'Save', aside, alert, drawer, children, ...props }: EditorDialogProps) {
  const Frame = drawer ? Drawer : Dialog;
  const footer = (
    <>
      <div className="flex-1">{aside}</div>
      <Button onClick={props.onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={editor.saving} disabled={editor.clashes.length > 0}>
        {action}
      </Button>
    </>
  );
  return (
    <Frame
      {...props}
      footer={footer}
      alert={
        <>
          <Obstacle editor={editor} />
          {alert}
        </>
      }
      onSubmit={editor.submit}
    >
      <div className="grid grid-cols-1 gap-4">{children}</div>
    </Frame>
  );
}
