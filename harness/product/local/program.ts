import { basename, delimiter, resolve } from "node:path";
import type { CommandConfig, HookConfig } from "../../config/products.ts";
import { isCredential, settingsMask } from "../../transport/privacy.ts";
import { isExecutable, isFile, programFiles } from "../../transport/process/programs.ts";
import { badEntry, configuredVersion, type ProductEntry, type ProductIdentity } from "../entry.ts";
import { envSettings, type Host } from "./host.ts";

const INTERPRETER = /^(python[\d.]*|node|tsx|sh|bash|zsh|ruby|perl|php)(\.exe)?$/;
const SCRIPT = /^[^-].*\.(py|[cm]?[jt]s|sh|rb|pl|php)$/;
/** A flag's value or a whole argument that names a place on this machine, up to its last step. */
const FOLDERS = /^(-[\w-]+=)?(?:\.{0,2}|~|[A-Za-z]:)[\\/](?:[^\n]*[\\/])?(?=[^\\/\n]+[\\/]?$)/;

type ProgramEntry = ProductEntry<CommandConfig | HookConfig>;

function findProgram(entry: ProgramEntry, host: Host, program: string): string {
  const { root } = entry.workspace;
  const path = host.env.PATH ?? host.env.Path ?? "/usr/bin:/bin";
  const folders = /[\\/]/.test(program) ? [""] : [...path.split(delimiter), ""];
  const files = programFiles(program, root, folders);
  const found = files.find(isExecutable);
  if (found) return found;
  const name = host.maskSetting(program);
  if (files.length > 0) {
    throw badEntry(
      entry,
      ["command"],
      `${name} is not executable.`,
      "Run `chmod +x` on it, or name its interpreter first.",
    );
  }
  const remedy = /\s/.test(program)
    ? "Give each argument its own place in the list, as in [python3, guard.py]."
    : "Install it, or give its path relative to the folder that holds the config.";
  throw badEntry(entry, ["command"], `there is no program "${name}".`, remedy);
}

/** The command with its program found. A missing script is caught here, since Python's exit 2 would read as a block. */
export function checkedCommand(entry: ProgramEntry, host: Host): string[] {
  const [program = "", ...args] = entry.config.command.map(String);
  const found = findProgram(entry, host, program);
  const script = args.find((arg) => !/^-[uBIEsSx]+$/.test(arg)) ?? "";
  if (INTERPRETER.test(basename(program)) && SCRIPT.test(script) && !isFile(resolve(entry.workspace.root, script))) {
    const remedy = "Name the script relative to the folder that holds the config.";
    throw badEntry(entry, ["command"], `there is no file ${host.maskSetting(script)}.`, remedy);
  }
  return [found, ...args];
}

/** The command is recorded without its folders, which differ between machines, and without a typed key. */
export function programIdentity({ workspace, config }: ProgramEntry, env: NodeJS.ProcessEnv): ProductIdentity {
  const mask = settingsMask(workspace, env);
  const isKeyFlag = (arg = ""): boolean => /^-[\w-]+$/.test(arg) && isCredential(arg);
  const command = config.command.map(String).map((arg, at, all) => {
    const [name = ""] = arg.split("=");
    if (name !== arg && /^[\w-]+$/.test(name) && isCredential(name)) return `${name}=[secret]`;
    if (isKeyFlag(all[at - 1]) && !arg.startsWith("-")) return "[secret]";
    return mask(arg)
      .replace(/^(-[\w-]+=)?\[home\]/, "$1~")
      .replace(FOLDERS, "$1");
  });
  const settings = { command, ...envSettings(config) };
  return { type: config.type, name: config.id, version: configuredVersion(config), settings };
}
