# On every change: run the tests, build the balance report against its baseline, and check the targets.
name: Balance

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  balance:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: pyproject.toml
      - name: Run the tests
        run: make test
      # A change of rules that fails a test is the very change whose report is wanted.
      - name: Build the report
        id: report
        if: ${{ !cancelled() }}
        run: |
          make report
          cat build/report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.report.outcome == 'success' }}
        with:
          name: balance-report
          path: build/report
          if-no-files-found: error
      - name: Check the targets
        if: ${{ !cancelled() && steps.report.outcome == 'success' }}
        run: .venv/bin/oddsmith check reports/balance.toml
