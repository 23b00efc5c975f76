// kro names a kind's resource with gobuffalo/flect 1.0.3, so these are that library's results, oddities included.
// In each table `a:b` turns `a` into `b`, and a word alone stays as it is.

const pairs = (table: string) =>
  table
    .trim()
    .split(/\s+/)
    .map((pair) => {
      const [singular = "", plural = singular] = pair.split(":");
      return { singular, plural };
    });

const WHOLE_WORDS = pairs("ox:oxen louse:lice die:dice axis:axes alias:aliases use:uses toe:toes");

/** Other plurals, which stay as they are when they are the whole name. */
const VARIANTS = ["adieus", "stadia", "curricula", "octopi", "formulae", "bureaux"];

/** Irregular words, which also end compounds. The longest match decides. */
const WORDS = pairs(`
  aircraft beef bison chassis deer fish moose police salmon series sheep shrimp species swine trout tuna you media
  equipment information jeans money news rice graffiti
  child:children foot:feet goose:geese man:men human:humans mouse:mice tooth:teeth person:people
  adieu:adieux fabliau:fabliaux bureau:bureaus criterion:criteria ganglion:ganglia lexicon:lexica
  mitochondrion:mitochondria noumenon:noumena phenomenon:phenomena taxon:taxa
  stadium:stadiums curriculum:curriculums pretorium:pretoriums quota:quotas agenda:agendas formula:formulas
  vedalia:vedalias alumnus:alumni bacillus:bacilli cactus:cacti coccus:cocci focus:foci locus:loci nucleus:nuclei
  octopus:octupuses radius:radii syllabus:syllabi corpus:corpora genus:genera
  alumna:alumnae vertebra:vertebrae differentia:differentiae minutia:minutiae vita:vitae larva:larvae
  postcava:postcavae praecava:praecavae uva:uvae
  apex:apices codex:codices index:indices latex:latices vertex:vertices vortex:vortices appendix:appendices
  radix:radices helix:helices crisis:crises ellipsis:ellipses genesis:geneses oasis:oases thesis:theses testis:testes
  basis:bases topaz:topazes buffalo:buffaloes potato:potatoes tomato:tomatoes dwarf:dwarfs hoof:hoofs thief:thieves
`).sort((a, b) => b.singular.length - a.singular.length);

/** The first match decides. */
const ENDINGS = pairs(`
  eaf:eaves oaf:oaves rf:rves lf:lves fe:ves ay:ays ey:eys oy:oys quy:quies uy:uys y:ies eau:eaux
  bula:bulae dula:bulae lula:bulae nula:bulae vula:bulae hedron:hedra seum:seums
  ${"i e o strac d el il ol ul ll yl im ern gn br cr ter ser tr ant at ent et it ot ut ct ov".replace(/\w+/g, "$&um:$&a")}
  trix:trices iasis:iases mesis:meses kinesis:kineses resis:reses gnosis:gnoses opsis:opses ysis:yses
  us:uses ch:ches io:ios sh:shes ss:sses ez:ezzes iz:izzes tz:tzes zz:zzes ano:anos lo:los to:tos oo:oos o:oes x:xes
`);

/** A name that is one of these acronyms escapes every ending. Only those that an ending would change are listed. */
const ACRONYMS = ["bss", "eia", "ess", "ssh", "tia"];

/** The plural of the kind that an RGD defines. */
export function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  if (VARIANTS.includes(name)) return name;
  const whole = WHOLE_WORDS.find(({ singular, plural }) => name === singular || name === plural);
  if (whole) return whole.plural;
  for (const { singular, plural } of ACRONYMS.includes(name) ? [] : [...WORDS, ...ENDINGS]) {
    if (name.endsWith(plural)) return name;
    if (name.endsWith(singular)) return name.slice(0, -singular.length) + plural;
  }
  return name.endsWith("s") ? name : `${name}s`;
}
