import type { Files } from "../host/host";
import { type ManifestFile, readManifests } from "../kro/read/file";
import { CleanParts } from "../rules/engine/clean-parts";
import type { YamlFile } from "../yaml/parse";
import { affectsRoles, Roles } from "./roles";

/** How much text may stay parsed. A tree takes some twenty times its text's memory. */
const MOST_PARSED_TEXT = 6 * 1024 * 1024;

/** The text of files, an editor's unsaved text first, and each one's parse for as long as it is unchanged. */
export class Documents {
  private readonly opened = new Map<string, string>();
  /** Least recently used first. */
  private readonly parsed = new Map<string, ManifestFile>();
  private readonly clean = new Map<string, CleanParts>();
  /** The last parse of each open document, which outlives an edit. */
  private readonly earlier = new Map<string, YamlFile>();
  /** The files that are parsed only because a closed file's check needed them. */
  private readonly borrowed = new Set<string>();
  borrowing = false;
  private parsedText = 0;
  private readonly roles: Roles;

  constructor(private readonly files: Files) {
    this.roles = new Roles(files);
  }

  text(path: string): string | undefined {
    return this.opened.get(path) ?? this.parsed.get(path)?.yaml.text ?? this.files.readIfPresent(path);
  }

  /** Throws the reason if there is none. */
  requireText(path: string): string {
    return this.text(path) ?? this.files.readText(path);
  }

  get unsaved(): ReadonlyMap<string, string> {
    return this.opened;
  }

  isOpen(path: string): boolean {
    return this.opened.has(path);
  }

  /** What earlier checks of an open document have shown. */
  cleanParts(path: string): CleanParts | undefined {
    return this.clean.get(path);
  }

  /** `text` is the unsaved text. Without it, the file is read from disk again. */
  set(path: string, text: string | undefined): void {
    if (text === undefined) {
      this.opened.delete(path);
      this.clean.delete(path);
      this.earlier.delete(path);
    } else {
      this.opened.set(path, text);
      this.clean.set(path, this.clean.get(path) ?? new CleanParts());
    }
    this.forget(path);
  }

  changedOnDisk(path: string): void {
    if (affectsRoles(path)) {
      this.roles.clear();
      for (const each of this.parsed.keys()) this.forget(each);
    } else if (!this.isOpen(path)) this.forget(path);
  }

  /** `text` saves a second read when the caller has it already. */
  manifests(path: string, text?: string): ManifestFile {
    if (!this.borrowing) this.borrowed.delete(path);
    else if (!this.parsed.has(path) && !this.isOpen(path)) this.borrowed.add(path);
    const file =
      this.parsed.get(path) ??
      readManifests(text ?? this.text(path) ?? "", this.roles.of(path), this.earlier.get(path));
    if (this.isOpen(path)) this.earlier.set(path, file.yaml);
    this.forget(path);
    for (const oldest of this.parsed.keys()) {
      if (this.parsedText <= MOST_PARSED_TEXT) break;
      if (!this.isOpen(oldest)) this.forget(oldest);
    }
    this.parsed.set(path, file);
    this.parsedText += file.yaml.text.length;
    return file;
  }

  /** Nothing unless the file is parsed already. */
  parsedRgds(path: string): ManifestFile["rgds"] | undefined {
    return this.parsed.get(path)?.rgds;
  }

  release(): void {
    for (const path of this.borrowed) this.forget(path);
    this.borrowed.clear();
  }

  private forget(path: string): void {
    this.parsedText -= this.parsed.get(path)?.yaml.text.length ?? 0;
    this.parsed.delete(path);
  }
}
