# The example for GitHub Actions. maven.sh runs its Maven command and reads its SARIF file.
source tests/cli/check.bash

command -v actionlint >/dev/null || skip "there is no actionlint on PATH; .ci/run fetches it"
run 0 actionlint integrations/github/kernels.yml
