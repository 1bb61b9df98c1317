// run: check
// expect: expected ';'
// expect: this '(' is still open
// expect: 'final' must come before 'parameter'
// expect: equations belong after the word 'equation'
// expect: 'input' is a reserved word
// expect: an equation is written with '='
// expect: a product needs its '*'
// expect: a*(-b)
// expect: equality is tested with '=='
// expect: '!=' is written '<>'
// expect: der(x)
// expect: an algorithm assigns with ':='
// expect: expected 'end Slips', found 'end Slip'
model Slips "One pass names every slip, each once"
  Real x // error: syntax
  Real y(start = 1; // error: syntax
  parameter final Real k = 2; // error: syntax
  x = 3; // error: syntax
  Real input; // error: syntax
equation
  x := 1; // error: syntax
  y = 2x; // error: syntax
  y = x * -k; // error: syntax
  if x = 1 then // error: syntax
    y = 2;
  end if;
  y = if x != 1 then 1 else 2; // error: syntax
  y = [1, 2; 3 4; 5, 6]; // error: syntax
  y = 1;
  x' = 3; // error: syntax
algorithm
  x = 1; // error: syntax
end Slip; // error: syntax
