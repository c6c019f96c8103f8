import type { ProductConfig } from "../../config/products.ts";
import type { ProductType } from "../entry.ts";
import { builtinType } from "./builtin.ts";
import { commandType } from "./command.ts";
import { hookType } from "./hook.ts";
import { httpType } from "./http.ts";
import { moduleType } from "./module.ts";

const TYPES: Readonly<Record<string, ProductType>> = {
  builtin: builtinType,
  module: moduleType,
  command: commandType,
  hook: hookType,
  http: httpType,
};

export function typeOf({ type = "http" }: ProductConfig): ProductType {
  return TYPES[type] as ProductType;
}
