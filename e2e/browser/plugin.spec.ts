import { expect, expectAccessible, screenshots, test } from './fixtures';

test("a request's detail takes in the engine's report as it arrives", async ({ page, app, open, addBackend }) => {
  const engine = await addBackend();
  await app.chat('box/m');
  const [row] = (await app.api('GET', '/v1/usage/requests')).data;
  await open(`/requests/${row.request_id}`);
  const timing = page.getByRole('region', { name: 'Timing' });
  const reported = page.getByRole('region', { name: 'From the engine' });
  await expect(timing).toBeVisible();
  await expect(reported).toBeHidden();

  const { token } = await app.api('POST', '/v1/config/collect-token');
  const id = `chatcmpl-${engine.requests[0].headers['x-request-id']}`;
  const drafts = { spec_verify_ct: 3, spec_draft_tokens: 9, spec_accepted: 5 };
  const requests = [{ seq: 1, id, queue_ms: 70, preemptions: 0, finish_reason: 'stop', ...drafts }];
  await app.post('/v1/collect/box', { instance: 'a', requests }, { authorization: `Bearer ${token}` });
  await expect(reported).toContainText(/exactly.*stop.*never.*5 of 9 tokens accepted/);
  await expect(timing).toContainText(/In the queue70\sms/);
  await reported.scrollIntoViewIfNeeded();
  await expectAccessible(page);
  await screenshots(page, 'request-joined');
});
