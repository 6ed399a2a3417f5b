# Checks and tests a Maven project's kernels, and shows the findings in code scanning.
name: Kernels

on:
  push:
    branches: [main]
  pull_request:

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  kernels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # Gyre is in no registry, so it is built here.
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.GYRE_REPOSITORY }}
          path: .gyre
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      # This needs Maven 3.10. It also installs PoCL, which runs kernels on the runner's CPU.
      - run: .gyre/dev maven
      - run: mvn --batch-mode verify
      # A project of several modules needs this step for each, with a category of its own.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('target/gyre/check.sarif') != '' }}
        with:
          sarif_file: target/gyre/check.sarif
          category: gyre
