export * from "../input/account.ts";
