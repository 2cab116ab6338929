/** One simple command of a shell script. */
export interface Command {
  /** Without its folder, and without `sudo`, `env` and the like before it. */
  program: string;
  operands: string[];
  /** The files that its output is redirected to. */
  outputs: string[];
  /** The command whose output it reads through a pipe. */
  pipedFrom: Command | undefined;
}

export const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'fish']);

const HEREDOC = /<<-?\s*(['"]?)(\w+)\1(.*)\n(?:[\s\S]*?\n)??[ \t]*\2$/gm;
const TOKEN = /#.*|\d*>&[\d-]+|[\d&]?>>?|&&|\|\||[;|&\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&()<>"'\\])+/g;
const QUOTING = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g;
const PREFIX = /^(?:sudo|doas|env|nohup|time|exec|command|xargs|if|then|else|do|while|[!{]|\w+=.*|-.*)$/;

/** Enough of the shell's grammar to tell what a script runs from what it only quotes. It expands nothing. */
export function readCommands(script: string): Command[] {
  const commands: Command[] = [];
  let current = emptyCommand(undefined);
  let redirected = false;
  const tokens = script.replaceAll('\\\n', ' ').replace(HEREDOC, '$3').match(TOKEN) ?? [];
  for (const token of [...tokens, ';']) {
    if (/^#|^\d*>&/.test(token)) continue;
    if (/^[\d&]?>/.test(token)) {
      redirected = true;
    } else if (/^[;|&\n()]/.test(token)) {
      const inline = inlineScript(current);
      commands.push(current, ...(inline ? readCommands(inline) : []));
      current = emptyCommand(token === '|' ? current : undefined);
    } else {
      const word = token.replace(QUOTING, '$1$2$3');
      if (redirected) current.outputs.push(word);
      else if (current.program) current.operands.push(word);
      else if (!PREFIX.test(word)) current.program = word.slice(word.lastIndexOf('/') + 1);
      redirected = false;
    }
  }
  return commands;
}

function emptyCommand(pipedFrom: Command | undefined): Command {
  return { program: '', operands: [], outputs: [], pipedFrom };
}

/** What `bash -c` runs. */
function inlineScript({ program, operands }: Command): string | undefined {
  const flag = operands.findIndex((operand) => /^-[a-z]*c$/.test(operand));
  return SHELLS.has(program) && flag !== -1 ? operands[flag + 1] : undefined;
}
