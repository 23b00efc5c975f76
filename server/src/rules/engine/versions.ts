import type { TypedGraph } from "../../kro/model/typed-graph";
import { RELEASES, type Release } from "../../kro/releases";
import { series } from "../../text/words";
import type { Inputs } from "../rule";
import { checkGraph, hasErrors } from "./check-graph";
import type { CleanParts } from "./clean-parts";
import { isError, type Reported } from "./run";

const versions = (releases: readonly Release[]): string => series(releases.map(({ version }) => version));

/** Settles which version's findings stand, and says of each error that depends on the version which ones accept it. */
export function checkUnderVersions(graph: TypedGraph, inputs: Inputs, clean?: CleanParts) {
  const reported = checkGraph(graph, inputs, clean);
  return graph.kro.source === "assumed"
    ? underAnyCurrent(graph, reported, inputs, clean)
    : { graph, reported: underOne(graph, reported, inputs) };
}

/** With no version known, a fault is an error only if every version from the assumed one on refuses it. */
function underAnyCurrent(assumed: TypedGraph, reported: readonly Reported[], inputs: Inputs, clean?: CleanParts) {
  const current = RELEASES.slice(RELEASES.indexOf(assumed.release));
  const accepting = ({ report }: Reported) => current.filter((release) => report.acceptedBy?.(release));
  const disputed = reported.filter((each) => isError(each) && accepting(each).length > 0);
  // The author writes for a later version, so the first that accepts the most finds what those errors hide.
  const votes = disputed.flatMap(accepting);
  const count = (release: Release) => votes.filter((each) => each === release).length;
  const [later] = current.filter(count).sort((a, b) => count(b) - count(a));
  const graph = later ? assumed.under(later) : assumed;
  const all = later ? [...checkGraph(graph, inputs, clean), ...disputed] : reported;
  const isCertain = (each: Reported) => !isError(each) || accepting(each).length === 0;
  const warnings = all
    .filter((each) => !isCertain(each))
    .map((each): Reported => {
      const tolerant = accepting(each);
      const refusing = current.filter((release) => !tolerant.includes(release));
      const note = `This is refused by kro ${versions(refusing)}, and accepted by ${versions(tolerant)}. Set \`kroVersion\` to say which you run.`;
      return noted(each, note, "warning", tolerant[0]);
    });
  return { graph, reported: [...underOne(graph, all.filter(isCertain), inputs), ...warnings] };
}

/** Under a version that we do not know, an error that depends on the version is only a warning. */
function underOne(graph: TypedGraph, reported: readonly Reported[], inputs: Inputs): Reported[] {
  const others = RELEASES.filter((release) => release !== graph.release);
  const errors = reported.filter(isError);
  const tolerant = new Map(errors.map((each) => [each, others.filter((release) => each.report.acceptedBy?.(release))]));
  const accepting = others.filter(
    (release) =>
      errors.length > 0 &&
      errors.every((each) => tolerant.get(each)?.includes(release)) &&
      !hasErrors(graph.under(release), inputs),
  );
  return reported.map((each) => {
    const releases = tolerant.get(each);
    if (!releases?.length) return each;
    const note = accepting.length
      ? `This file is accepted by kro ${versions(accepting)}.`
      : `kro ${versions(releases)} would not object here, but no version accepts the file as it is.`;
    return noted(each, note, graph.kro.known ? "error" : "warning", accepting.at(-1));
  });
}

function noted({ rule, report }: Reported, note: string, severity: "error" | "warning", choice?: Release): Reported {
  const offers = [
    ...(report.offers ?? []),
    ...(choice ? [{ kind: "kro-version" as const, version: choice.version }] : []),
  ];
  return { rule, report: { ...report, message: `${report.message} ${note}`, severity, offers } };
}
