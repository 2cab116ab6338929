import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './button';
import { toast } from './toast';

/** `navigator.clipboard` is absent on a dashboard reached over plain HTTP; the copy event works everywhere. */
function copyText(text: string): boolean {
  const supply = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', supply);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', supply);
  return copied;
}

/** `label` names what is copied, as in `base URL`. */
export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => {
    if (!copyText(text)) return toast.error('The browser refused to copy. Select the text and copy it by hand.');
    setCopied(true);
    setTimeout(setCopied, 1500, false);
  };
  return (
    <>
      <IconButton label={`Copy ${label}`} icon={copied ? Check : Copy} onClick={copy} />
      <span aria-live="polite" className="sr-only">
        {copied && 'Copied'}
      </span>
    </>
  );
}

export function CodeBlock({ code, label }: { code: string; label: string }) {
  return (
    <figure aria-label={label} className="relative flex items-start gap-2 rounded-lg border bg-sunken p-1 pl-3">
      <pre className="min-w-0 flex-1 whitespace-pre-wrap py-1 leading-5 [overflow-wrap:anywhere]">{code}</pre>
      <CopyButton text={code} label={label} />
    </figure>
  );
}
