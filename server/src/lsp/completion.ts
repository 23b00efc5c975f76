import * as lsp from "vscode-languageserver/node";
import { editor } from "../api";
import { toEdits, toRange } from "./convert";
import { cursorOf, scriptCursorOf } from "./ide-files";
import type { Session } from "./session";

const KINDS: Record<editor.CompletionKind, lsp.CompletionItemKind> = {
  resource: lsp.CompletionItemKind.Class,
  variable: lsp.CompletionItemKind.Variable,
  field: lsp.CompletionItemKind.Field,
  function: lsp.CompletionItemKind.Function,
  namespace: lsp.CompletionItemKind.Module,
  key: lsp.CompletionItemKind.Property,
  keyword: lsp.CompletionItemKind.Keyword,
  value: lsp.CompletionItemKind.EnumMember,
  type: lsp.CompletionItemKind.Struct,
  snippet: lsp.CompletionItemKind.Snippet,
};

const NEXT = {
  completion: { title: "Suggest", command: "editor.action.triggerSuggest" },
  signature: { title: "Show parameters", command: "editor.action.triggerParameterHints" },
};

export function registerCompletion(session: Session, client: () => lsp.InitializeParams | undefined): void {
  const { connection, workspace } = session;
  let latest = { id: 0, items: [] as readonly editor.Completion[] };

  async function offer(params: lsp.CompletionParams) {
    const { uri } = params.textDocument;
    const path = session.pathOf(uri);
    const document = session.documents.get(uri);
    if (!document || !session.settingsFor(path).enable) return undefined;
    return editor.completions(workspace, {
      path,
      text: document.getText(),
      offset: document.offsetAt(params.position),
      isYaml: document.languageId.startsWith("yaml"),
      trigger: params.context?.triggerCharacter,
      cursor: () => cursorOf(session, params),
      script: scriptCursorOf(session, params)?.file,
    });
  }

  connection.onCompletion(async (params) => {
    const offered = await offer(params);
    const document = session.documents.get(params.textDocument.uri);
    if (!offered || !document) return null;
    const { capabilities, clientInfo } = client() ?? {};
    const snippets = capabilities?.textDocument?.completion?.completionItem?.snippetSupport ?? false;
    // Another editor would send VS Code's commands back to us.
    const isVsCode = /Visual Studio Code|VSCodium|code-server|Code - OSS|Cursor/.test(clientInfo?.name ?? "");
    const end = document.offsetAt(params.position);
    const range = toRange(document, { start: end - offered.replaces, end });
    latest = { id: latest.id + 1, items: offered.items.filter(({ kind }) => snippets || kind !== "snippet") };
    const items = latest.items.map(
      ({ label, kind, detail, text = label, snippet, edits, next }, index): lsp.CompletionItem => ({
        label,
        kind: KINDS[kind],
        detail,
        sortText: String(index).padStart(5, "0"),
        textEdit: { range, newText: snippets ? (snippet ?? text) : text },
        insertTextFormat: snippets && snippet ? lsp.InsertTextFormat.Snippet : lsp.InsertTextFormat.PlainText,
        additionalTextEdits: edits && toEdits(document, edits),
        command: next && isVsCode ? NEXT[next] : undefined,
        data: { list: latest.id, index },
      }),
    );
    // The editor then asks again at each letter, so the list can close once a name is typed in full.
    return latest.items.some(editor.mayEndLine) ? { isIncomplete: true, items } : items;
  });

  connection.onCompletionResolve(async (item) => {
    const document = item.data?.list === latest.id ? latest.items[item.data.index]?.documentation : undefined;
    if (!document) return item;
    await editor.loadDescriptions();
    return { ...item, documentation: { kind: lsp.MarkupKind.Markdown, value: document() } };
  });
}
