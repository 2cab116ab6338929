import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api, useSignInNeeded } from '../api/client';
import { queryClient } from '../api/queries';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { Field, Input } from '../ui/field';
import { Brand } from './brand';

export function SignIn() {
  const [password, setPassword] = useState('');
  const signIn = useMutation({
    mutationFn: () => api.post('/v1/session', { password }),
    onSuccess() {
      queryClient.removeQueries();
      useSignInNeeded.setState(false);
    },
  });
  return (
    <main className="flex h-dvh flex-col items-center gap-5 bg-canvas pt-[20vh]">
      <title>Sign in · Tandem Dash</title>
      <Brand />
      <Card className="w-88 p-2">
        <form
          className="grid gap-4"
          onSubmit={(event) => {
            event.preventDefault();
            signIn.mutate();
          }}
        >
          <h1 className="font-semibold text-base">Sign in</h1>
          <Field
            label="Admin password"
            hint="The value of TANDEM_ADMIN_TOKEN on the server."
            error={signIn.error?.message}
          >
            <Input
              autoFocus
              required
              type="password"
              autoComplete="current-password"
              value={password}
              onChange={(event) => setPassword(event.target.value)}
            />
          </Field>
          <Button type="submit" variant="primary" busy={signIn.isPending}>
            Sign in
          </Button>
        </form>
      </Card>
    </main>
  );
}
