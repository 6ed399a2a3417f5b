// Starts the SDK's tornado-lsp. Every feature is the server's: see docs/editors.md.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';
import {
    DidChangeConfigurationNotification,
    LanguageClient,
    LanguageClientOptions,
    ShowMessageRequest,
} from 'vscode-languageclient/node';

let client: LanguageClient | undefined;
let restarting = Promise.resolve();

const settings = () => vscode.workspace.getConfiguration('gyre');

function folderOfSetting(sdk: string): string {
    const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
    return path.resolve(base, sdk.replace(/^~(?=\/)/, os.homedir()));
}

// An editor that starts from an icon may lack the shell's variables, so packaging records its SDK.
function findServer(context: vscode.ExtensionContext): string | undefined {
    const sdk = settings().get('sdk', '');
    const record = context.asAbsolutePath('out/sdk-home');
    const folders = sdk
        ? [path.join(folderOfSetting(sdk), 'bin')]
        : [
              path.join(process.env.TORNADOVM_HOME ?? '', 'bin'),
              ...(process.env.PATH ?? '').split(path.delimiter),
              path.join(fs.existsSync(record) ? fs.readFileSync(record, 'utf8') : '', 'bin'),
          ];
    return folders
        .filter((folder) => path.isAbsolute(folder))
        .map((folder) => path.join(folder, 'tornado-lsp'))
        .find((file) => fs.existsSync(file));
}

async function reportMissingSdk(): Promise<void> {
    const sdk = settings().get('sdk', '');
    const cause = sdk ? `${sdk} has no bin/tornado-lsp.` : 'No Gyre SDK was found.';
    if (await vscode.window.showErrorMessage(`${cause} Name the SDK's folder in the settings.`, 'Open Settings')) {
        await vscode.commands.executeCommand('workbench.action.openSettings', 'gyre.sdk');
    }
}

function clientOptions(output: vscode.LogOutputChannel): LanguageClientOptions {
    return {
        documentSelector: [{ scheme: 'file', language: 'java' }],
        outputChannel: output,
        initializationOptions: settings,
        middleware: {
            executeCommand(command, args, next) {
                if (command === 'gyre.showKernel') {
                    return next(command, args);
                }
                if (!vscode.workspace.isTrusted) {
                    return vscode.window.showErrorMessage("This runs the workspace's code, so trust the workspace first.");
                }
                output.show(true);
                return next(command, args);
            },
        },
    };
}

async function start(context: vscode.ExtensionContext, output: vscode.LogOutputChannel): Promise<void> {
    await deactivate();
    const command = findServer(context);
    if (!command) {
        void reportMissingSdk();
        return;
    }
    client = new LanguageClient('gyre', 'Gyre', { command }, clientOptions(output));
    await client.start();
    client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }) => {
        const titles = actions.map((action) => action.title);
        const title = await vscode.window.showQuickPick(titles, { placeHolder: message });
        return title ? { title } : null;
    });
}

function runAtCursor(command: string): Thenable<unknown> | undefined {
    const editor = vscode.window.activeTextEditor;
    if (!editor || !client) {
        return undefined;
    }
    const { asUri, asPosition } = client.code2ProtocolConverter;
    return vscode.commands.executeCommand(command, asUri(editor.document.uri), asPosition(editor.selection.active));
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
    const output = vscode.window.createOutputChannel('Gyre', { log: true });
    const startAfresh = () => start(context, output);
    const restart = () => (restarting = restarting.then(startAfresh, startAfresh));
    context.subscriptions.push(
        output,
        vscode.commands.registerCommand('gyre.restart', restart),
        ...['gyre.inspect', 'gyre.showKernel', 'gyre.profile'].map((command) =>
            vscode.commands.registerCommand(`${command}AtCursor`, () => runAtCursor(command)),
        ),
        vscode.workspace.onDidChangeConfiguration(async (change) => {
            if (change.affectsConfiguration('gyre.sdk')) {
                await restart();
            } else if (change.affectsConfiguration('gyre')) {
                await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { gyre: settings() } });
            }
        }),
    );
    return restart();
}

export async function deactivate(): Promise<void> {
    const old = client;
    client = undefined;
    if (old?.isRunning()) {
        await old.stop();
    }
}
