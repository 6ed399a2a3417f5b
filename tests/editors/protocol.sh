# What no client library would send. The server answers as the specification says, and goes on.
source tests/editors/editors.bash
export LC_ALL=C

frame() { printf 'Content-Length: %d\r\n\r\n%s' "${#1}" "$1"; }
request() { frame "{\"jsonrpc\": \"2.0\", \"id\": $1, \"method\": \"$2\", \"params\": ${3:-null}}"; }
notify() { frame "{\"jsonrpc\": \"2.0\", \"method\": \"$1\", \"params\": ${2:-null}}"; }

# serve STATUS FILTER: gives standard input to a server all at once, and leaves what jq picks from its messages.
serve() {
    cat >"$scratch/input"
    run "$1" tornado-lsp <"$scratch/input"
    output=$(tr -d '\r' <<<"$output" | sed 's/Content-Length: [0-9]*$//' | jq -r "$2" | paste -s -d ' ')
}
replies='select(has("id")) | "\(.id):\(.error.code // "ok")"'

serve 0 "$replies" < <(
    request 1 shutdown
    notify textDocument/didOpen
    request '"two"' initialize '{}'
    request 3 initialize '{}'
    request 4 no/such/method
    notify '$/no/such/notification'
    frame '{"id": 5, "method": '
    frame '[1, 2]'
    frame '{"id": 6}'
    frame '{"id": {}, "method": "shutdown"}'
    printf 'Content-Length: -4\r\n\r\nnoise'
    printf 'content-length:33\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n%s' '{"id": 7, "method": "a/b/c/d/e"}'' '
    request 8 textDocument/hover '{"textDocument": {"uri": "file:///none.java"}}'
    request 9 textDocument/hover '{"textDocument": {"uri": "untitled:1"}, "position": {"line": 0, "character": 0}}'
    request 10 workspace/executeCommand '{"command": "gyre.inspect", "arguments": 3}'
    request 11 workspace/symbol '{"query": ""}'
    notify '$/cancelRequest' '{"id": 11}'
    notify '$/cancelRequest' '{"id": 99}'
    frame '{"id": 77, "result": null}'
    request 12 shutdown
    request 13 workspace/symbol
    notify exit
)
expect_exactly '1:-32002 two:ok 3:-32600 4:-32601 null:-32700 null:-32600 6:-32600 null:-32600 null:-32700 '$(
    )'7:-32601 8:-32602 9:ok 10:-32602 11:-32800 12:ok 13:-32600'

serve 1 "$replies" < <(request 1 initialize '{}' && notify exit)
serve 1 "$replies" < <(request 1 initialize '{}' && printf 'Content-Length: 99\r\n\r\n{"id"')
expect_exactly '1:ok'

# An edit that is lost must leave no findings behind, until the whole text is known again.
uri='"uri": "file://'$scratch'/my%20caf%c3%a9/Clock.java"'
text='"import uk.ac.manchester.tornado.api.annotations.*;\r class Clock { static void k(long[] a) { '$(
    )'for (@Parallel int i = 0; i < 9; i++) a[i] = System.nanoTime(); } } // \u0000 \ud800 '$'\xff''"'
settle() { request 0 workspace/symbol && frame '{'; }
change() { notify textDocument/didChange "{\"textDocument\": {$uri, \"version\": $1}, \"contentChanges\": [$2]}"; }
serve 1 'select(.params.diagnostics).params | "\(.version):\(.diagnostics | map(.range.start.line))"' < <(
    request 1 initialize '{}'
    notify textDocument/didOpen "{\"textDocument\": {$uri, \"version\": 1, \"text\": $text}}" && settle
    printf 'Content-Length: 40000000\r\n\r\n' && head -c 40000000 /dev/zero && settle
    change 3 '{"range": {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}, "text": "\n"}' && settle
    change 4 "{\"text\": $text}" && settle
    change 5 '{"range": {"start": {"line": 99, "character": 99}, "end": {"line": 99, "character": 99}}, "text": "\n"}' && settle
    change 6 '{"range": {"start": {"line": 1, "character": 0}, "end": {"line": 0, "character": 0}}, "text": ""}' && settle
)
expect_exactly '1:[1] 1:[] 3:[] 4:[1] 5:[1] 6:[]'

text='"import module tornado.api; class Clock { static void k(long[] a) { '$(
    )'for (@Parallel int i = 0; i < 9; i++) a[i] = System.nanoTime(); } }"'
serve 1 'select(.params.diagnostics).params.diagnostics | length' < <(
    request 1 initialize '{}'
    notify textDocument/didOpen "{\"textDocument\": {$uri, \"version\": 1, \"text\": $text}}" && settle
)
expect_exactly 1

run 2 tornado-lsp --port 80
expect 'usage: tornado-lsp'
