// run: check
model WrongScopes "MLS 5.3, 5.4 and 13.2"
  package P
    constant Real c = 1;
  end P;
  package Q
    constant Real c = 2;
  end Q;
  model Ambiguous
    import WrongScopes.P.*;
    import WrongScopes.Q.*;
    Real x = c; // error: ambiguous-import
  end Ambiguous;
  encapsulated model Closed
    Real x = P.c; // error: unknown-name
  end Closed;
  record Narrow
    Real a;
  end Narrow;
  record Wide
    Real a, b;
  end Wide;
  model User
    outer Narrow shared;
    outer Real level = 1; // error: outer-modified
    Real x = shared.b; // error: unknown-name
  end User;
  model Tool
    function f
      output Real y = 1;
    end f;
  end Tool;
  inner Wide shared = Wide(1, 2);
  inner Real level = 2;
  Ambiguous ambiguous;
  Closed closed;
  User user;
  Tool tools[2];
  Real x = tools[1].f(); // error: function-through-array
  redeclare Real stray; // error: illegal-redeclaration
  P package_component; // error: illegal-component
end WrongScopes;
