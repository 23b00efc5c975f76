// The facade: all that the CLI and the language server may import. A line here is a job of the user's, or a word that
// the jobs share.

export { version } from "../../package.json";
export { resolveCatalog } from "./cluster/catalog-locations";
export { Clusters, type Connection as ClusterConnection } from "./cluster/clusters";
export { ClosedFiles } from "./features/check/closed-files";
export { DiskWatch } from "./features/check/disk-watch";
export { analyze, check } from "./features/check/file";
export { type CheckOptions, checkPaths } from "./features/check/paths";
export { type LocatedFinding, type Location, Report } from "./features/check/report";
export { analyzeWhileTyping } from "./features/check/typing";
export { type ClusterChoice, clusterSource, connect, freshView, snapshotOf } from "./features/connect";
export * as editor from "./features/editor";
export {
  GENERATED,
  type Generated,
  type GenerateOptions,
  generate,
  generateApart,
  isCurrent,
  writeGenerated,
} from "./features/generate";
export { drawGraphs } from "./features/graph";
export { importTerraform, surveyTerraform } from "./features/import/terraform";
export { init } from "./features/init";
export { findGraph, meansGraph } from "./features/inspect/find-graph";
export { findRgd, meansRgd, nameOfRgd } from "./features/inspect/find-rgd";
export { type Inspected, inspectInstance, inspectRgd } from "./features/inspect/inspect";
export { inspectKind, instancesOf, type LiveState, liveStateOf } from "./features/inspect/instances";
export { diagnosisData, instanceLines, overviewOf, verdictOf } from "./features/inspect/overview";
export { unifiedDiff } from "./features/inspect/sides";
export { clusterObjects, type Source, savedObjects } from "./features/inspect/source";
export { guardFile, guardVersion } from "./features/label-guard";
export { existing, type OpenOptions, openWorkspace, pathInRepository, requireValid } from "./features/open";
export { planAgainstCluster } from "./features/plan/against-cluster";
export { planAgainst } from "./features/plan/against-git";
export { holdsAny, planAsJson, planAsMarkdown, planAsText } from "./features/plan/output";
export { pullCatalogs } from "./features/pull-catalogs";
export { pullListedSchemas } from "./features/pull-schemas";
export { renderFiles } from "./features/render/files";
export { preview, previewChoices } from "./features/render/preview";
export { explain, rulePage, rulePageUrl } from "./features/rule-pages";
export { Coverage } from "./features/test/coverage";
export type { CaseOutcome, Verdict } from "./features/test/describe";
export { CASE_FILE_PATTERN } from "./features/test/format";
export { casesIn, findCaseFiles, testFile } from "./features/test/paths";
export { causeOf, FileError } from "./host/errors";
export { nodeHost } from "./host/node";
export { isScript, isWithin, shownPath } from "./host/paths";
export { tuneEngine } from "./host/v8-flags";
export { isStuck } from "./kro/diagnosis/model";
export { ACTIONS } from "./kro/plan/changes";
export { GRAPH_GVK } from "./kro/read/standalone";
export { kroText, OMIT_GATE, VERSION_PATTERN } from "./kro/releases";
export { HELM_USER } from "./kube/ownership/label-guard";
export { type FileAnalysis, kindsIn, standalonesOf } from "./project/analysis";
export { CONFIGURATION_FILE, isConfigurationFile } from "./project/configuration";
export { isGateName } from "./project/configuration-schema";
export type { Options } from "./project/options";
export { Workspace } from "./project/workspace";
export { RULES } from "./rules/all";
export { INTERNAL_ERROR } from "./rules/engine/run";
export { kindFor } from "./terraform/names";
export { decode } from "./text/decode";
export type { TextEdit } from "./text/edit";
export type { Finding, Place } from "./text/finding";
export { LineIndex } from "./text/lines";
export { emptyAt, type Range } from "./text/range";
export { UserError } from "./text/user-error";
export { count } from "./text/words";
