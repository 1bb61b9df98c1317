within;
package Simcc "Signal blocks and basic electrical, mechanical and thermal parts"
  constant Real pi = 3.141592653589793;
  annotation(version = "1.0.0");
end Simcc;
