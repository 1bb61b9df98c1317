// shell: simcc steady --json $ROOT/models/examples/Tank.mo
// tolerance: 1e-10
// json: equilibria.count = 1
// json: equilibria[0].values.h = 2
// json: equilibria[0].values.q_out = 0.4
// json: equilibria[0].eigenvalues[0].re = -0.1
// json: equilibria[0].stable = true
// shell: simcc steady $ROOT/models/examples/Tank.mo
// expect: h = 2 m
// expect: time constant 10 s
// shell: simcc steady $ROOT/models/examples/MassSpringDamper.mo
// expect: x = 0.5 m
// expect: natural frequency 2.23607 rad/s, damping 0.3354
// shell: simcc linearize $ROOT/models/examples/MassSpringDamper.mo --json
// tolerance: 1e-12
// json: A[0][0] = 0
// json: A[0][1] = 1
// json: A[1][0] = -5
// json: A[1][1] = -1.5
// json: B[0][0] = 0
// json: B[1][0] = 0.25
// json: C[0][0] = 1
// json: D[0][0] = 0
// json: transfer[0].numerator.count = 1
// json: transfer[0].numerator[0] = 0.25
// json: transfer[0].denominator[1] = 1.5
// json: transfer[0].denominator[2] = 5
// expect: not an equilibrium
// shell: simcc linearize $ROOT/models/examples/MassSpringDamper.mo --at steady
// expect: 0.25/(s^2 + 1.5 s + 5)
// expect: x'' + 1.5 x' + 5 x = 0.25 F
// absent: not an equilibrium
// shell: simcc linearize $ROOT/models/examples/BlockDiagram.mo --at steady
// expect: 0.25/(s^2 + 1.5 s + 5)
// expect: x = 0.5
// shell: simcc steady $ROOT/models/examples/Logistic.mo --all --json
// json: equilibria.count = 2
// json: equilibria[0].values.P = 0 within 1e-12
// json: equilibria[0].stable = false
// json: equilibria[1].values.P = 1000 within 1e-9
// json: equilibria[1].stable = true
// shell: simcc steady $ROOT/models/examples/Logistic.mo
// expect: P = 1000
// shell: simcc steady $ROOT/models/examples/Logistic.mo --nearest
// expect: unstable
// shell: simcc steady $ROOT/models/examples/HeatRod.mo --json
// json: equilibria[0].values.T[1] = 300 within 1e-8
// json: equilibria[0].conserved = 1
// json: equilibria[0].stable = true
// shell: simcc steady $ROOT/models/examples/Infection.mo --all --json
// json: equilibria.count = 2
// json: equilibria[0].values.infected = 101 within 1e-9
// json: equilibria[0].stable = true
// json: equilibria[1].values.healthy = 101 within 1e-9
// json: equilibria[1].stable = false
// shell: simcc linearize $ROOT/models/examples/Pendulum.mo -p vx.start=0 --json
// json: eigenvalues[0].im = sqrt(9.81) within 1e-9
// json: stable = false
// expect: no inputs
// expect: "vx"
// shell: simcc run $ROOT/models/examples/Tank.mo --init steady
// always: h = 2 within 1e-9
// shell: simcc build $ROOT/models/examples/DrainingTank.mo -o tank && ./tank --init steady -p c=0.01
// always: h = 1.44 within 1e-9
model Examples "The analyses of the example models, against their closed forms"
end Examples;
