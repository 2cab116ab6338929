import mark from './mark.svg?no-inline';

export function Brand() {
  return (
    <p className="flex items-center gap-2 font-semibold text-base tracking-tight">
      <img src={mark} alt="" className="size-6" />
      Tandem Dash
    </p>
  );
}
