model Version3 "FMUs of data/Models.mo, driven by data/host.py"
end Version3;
// shell: for m in Tank Ball Loop; do simcc build "$HERE/data/Models.mo" Models.$m -o $m.fmu --fmi 3 || exit; done; python3 "$HERE/data/host.py" Tank.fmu steps
// tolerance: 1e-7
// always: first = 2 - 1.5*exp(-time/10)
// at 10: second = 3
// final: second = 3*exp(-2)
// shell: python3 "$HERE/data/host.py" Ball.fmu rollback
// final: h = 0.8*sqrt(2*9.81)*(0.75 - sqrt(2/9.81)) - 9.81/2*(0.75 - sqrt(2/9.81))^2 within 1e-7
// final: other = h within 0
// shell: python3 "$HERE/data/host.py" Ball.fmu exchange
// final: h = 0.8*sqrt(2*9.81)*(0.75 - sqrt(2/9.81)) - 9.81/2*(0.75 - sqrt(2/9.81))^2 within 1e-3
// shell: python3 "$HERE/data/host.py" Loop.fmu derivatives
// final: z = 11/4 within 1e-7
// final: acceleration = -11/4 within 1e-7
// shell: python3 "$HERE/data/host.py" Tank.fmu misuse
// status: 1
// expect: cannot set outflow
// shell: python3 -m zipfile -e Tank.fmu tank && cat tank/modelDescription.xml && readelf -d tank/binaries/*/*.so | grep NEEDED | grep -v 'lib[cm].so\|ld-linux'; nm -D --defined-only tank/binaries/*/*.so
// expect: description="A tank &lt;with&gt; &quot;text&quot; &amp; units"
// expect: causality="parameter" variability="fixed" initial="exact" description="Area" unit="m2" min="0" start="2"
// expect: name="tau" valueReference="3" causality="calculatedParameter"
// expect: <BaseUnit m="3" s="-1"/><DisplayUnit name="l/s" factor="1000"
// expect: fmi3DoStep
// absent: NEEDED
// absent: sim_
// shell: simcc build "$HERE/data/Models.mo" Models.Tank -o again.fmu --fmi 3 && cmp again.fmu Tank.fmu && echo same
// expect: same
// shell: simcc build "$HERE/data/Models.mo" Models.Tank -o x.fmu --fmi 1
// status: 2
// expect: --fmi is 2 or 3
