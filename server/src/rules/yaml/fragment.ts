import type { Fragment } from "../../kro/read/file";
import type { Rule } from "../rule";

const MESSAGES: Record<Fragment["reason"], string> = {
  "helm-template": "This is a Helm template, so it was not checked. Try `helm template . | kro-analyzer check -`.",
  patch:
    "A kustomization lists this file as a patch, so it was not checked. Try `kustomize build | kro-analyzer check -`.",
  assertion:
    "This lacks required keys and has a `status` or no `spec`, so it was taken for a test assertion and not checked.",
};

export const fragment: Rule = {
  id: "yaml/fragment",
  severity: "info",
  summary: "A Helm template, a patch or a test assertion is no whole RGD, so it was not checked.",
  check: {
    file: ({ fragments }) => fragments.slice(0, 1).map(({ reason, range }) => ({ range, message: MESSAGES[reason] })),
  },
};
