// Fades the ids that `cueline tag` stamps on lines, since they are for tools and not for reading.

import * as vscode from "vscode";

export function fadeLineIds(): vscode.Disposable {
  const faded = vscode.window.createTextEditorDecorationType({
    opacity: "0.4",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  const paint = (editor: vscode.TextEditor) => {
    const { document } = editor;
    if (["cueline", "yarnspinner"].includes(document.languageId)) {
      const range = ({ index, 0: id }: RegExpExecArray) => new vscode.Range(document.positionAt(index), document.positionAt(index + id.length));
      editor.setDecorations(faded, Array.from(document.getText().matchAll(/(?<=\s)#line:\S+/g), range));
    }
  };
  vscode.window.visibleTextEditors.forEach(paint);
  return vscode.Disposable.from(
    faded,
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach(paint)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      vscode.window.visibleTextEditors.filter((editor) => editor.document === document).forEach(paint);
    }),
  );
}
