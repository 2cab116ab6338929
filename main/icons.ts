import { type NativeImage, nativeImage } from 'electron';
import alert from '../resources/icons/alert.png?inline';
import alertTemplate from '../resources/icons/alert-template.png?inline';
import busy from '../resources/icons/busy.png?inline';
import busyTemplate from '../resources/icons/busy-template.png?inline';
import idle from '../resources/icons/idle.png?inline';
import idleTemplate from '../resources/icons/idle-template.png?inline';
import paused from '../resources/icons/paused.png?inline';
import pausedTemplate from '../resources/icons/paused-template.png?inline';
import window from '../resources/icons/window.png?inline';
import type { Mood } from './tray-summary';

const COLOURED: Record<Mood, string> = { alert, busy, idle, paused };
const TEMPLATES: Record<Mood, string> = {
  alert: alertTemplate,
  busy: busyTemplate,
  idle: idleTemplate,
  paused: pausedTemplate,
};

export function windowIcon(): NativeImage {
  return nativeImage.createFromDataURL(window);
}

export function trayIcon(mood: Mood): NativeImage {
  if (process.platform !== 'darwin') return nativeImage.createFromDataURL(COLOURED[mood]);
  const icon = nativeImage.createFromBuffer(nativeImage.createFromDataURL(TEMPLATES[mood]).toPNG(), { scaleFactor: 2 });
  icon.setTemplateImage(true);
  return icon;
}
