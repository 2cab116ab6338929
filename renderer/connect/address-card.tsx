import { Link } from 'wouter';
import type { ConnectModel } from '../../proxy-core/contract/connect';
import { formatCount } from '../../proxy-core/contract/format';
import { Card } from '../ui/card';
import { CopyButton } from '../ui/copy';
import { Field, Input } from '../ui/field';
import { ModelSelect } from './model-select';

interface AddressCardProps {
  origin: string;
  models: ConnectModel[];
  model: ConnectModel | undefined;
  onChoose(id: string): void;
}

export function AddressCard({ origin, models, model, onChoose }: AddressCardProps) {
  const baseUrl = `${origin}/v1`;
  return (
    <Card>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Model" hint={<ModelHint model={model} />}>
          <ModelSelect models={models} value={model?.id} onChange={onChoose} />
        </Field>
        <Field label="Base URL" hint="For any OpenAI-compatible client.">
          <div className="flex items-center gap-1">
            <Input readOnly value={baseUrl} />
            <CopyButton text={baseUrl} label="base URL" />
          </div>
        </Field>
      </div>
    </Card>
  );
}

function ModelHint({ model }: Pick<AddressCardProps, 'model'>) {
  if (!model) {
    return (
      <Link href="/backends" className="link">
        Add a backend first
      </Link>
    );
  }
  return model.context_length
    ? `Context of ${formatCount(model.context_length)} tokens.`
    : 'Its backend does not state the context length.';
}
