model Version2 "FMUs of data/Models.mo, driven by data/host.py"
end Version2;
// shell: for m in Tank Ball Loop; do simcc build "$HERE/data/Models.mo" Models.$m -o $m.fmu --fmi 2 || exit; done; python3 "$HERE/data/host.py" Tank.fmu steps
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
// expect: <Real unit="m2" min="0" start="2"/>
// expect: name="tau" valueReference="3" causality="calculatedParameter"
// expect: <BaseUnit m="3" s="-1"/><DisplayUnit name="l/s" factor="1000"
// expect: fmi2DoStep
// absent: NEEDED
// absent: sim_
// shell: simcc build "$HERE/data/Models.mo" Models.Tank -o again.fmu --fmi 2 && cmp again.fmu Tank.fmu && echo same
// expect: same
// shell: cd tank/sources && cc -shared -fPIC -D_GNU_SOURCE -I. -Wl,-z,defs $(sed -n 's/.*<SourceFile name="\(.*\)".*/\1/p' buildDescription.xml) -lm -o ../rebuilt.so && FMU_BINARY=../rebuilt.so python3 "$HERE/data/host.py" ../../Tank.fmu steps
// always: first = 2 - 1.5*exp(-time/10) within 1e-7
