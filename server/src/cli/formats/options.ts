export interface FormatOptions {
  readonly quiet?: boolean;
  readonly statistics?: boolean;
}
