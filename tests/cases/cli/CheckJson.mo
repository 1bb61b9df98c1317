// run: check --json
model CheckJson "An editor reads diagnostics as JSON"
  Real x = tmie; // error: unknown-name
end CheckJson;
// json: diagnostics.count = 1
// json: diagnostics[0].line = 3
// json: diagnostics[0].column = 12
// json: states.count = 0
// expect: "unknown-name"
