operator record Dual "a + b e, with e*e = 0"
  Real a, b;
  encapsulated operator 'constructor'
    import Dual;
    function fromReal
      input Real a, b = 0;
      output Dual result(a = a, b = b);
    end fromReal;
  end 'constructor';
  encapsulated operator function '0'
    import Dual;
    output Dual result = Dual(0);
  end '0';
  encapsulated operator function '+'
    import Dual;
    input Dual x, y;
    output Dual result = Dual(x.a + y.a, x.b + y.b);
  end '+';
  encapsulated operator '-'
    import Dual;
    function negate
      input Dual x;
      output Dual result = Dual(-x.a, -x.b);
    end negate;
    function subtract
      input Dual x, y;
      output Dual result = x + (-y);
    end subtract;
  end '-';
  encapsulated operator function '*'
    import Dual;
    input Dual x, y;
    output Dual result = Dual(x.a*y.a, x.a*y.b + x.b*y.a);
  end '*';
end Dual;

model Overloading "MLS 14"
  function squares
    input Dual v[:];
    output Dual y = sum(v[i]*v[i] for i in 1:size(v, 1));
  end squares;
  Dual x = Dual(time, 1), v[2] = {x, Dual(3)}, none[0];
  Dual cubic = x*x*x - 2*x;
  Dual dot = v*v, again = squares(v);
  Dual turned[2] = [0, 1; 1, 0]*(-v);
  Dual total = sum(2*v) + sum(none);
end Overloading;
// run: run
// always: cubic.b = 3*time^2 - 2
// always: dot.a = time^2 + 9
// always: turned[2].a = -time
// always: total.a = 2*time + 6
// always: again.b = 2*time
