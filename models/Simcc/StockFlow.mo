within Simcc;
package StockFlow "Stocks and flows, as system dynamics draws them"
  connector Port "Where a pipe meets a stock"
    Real level "What the stock holds";
    flow Real rate "Into the component";
    annotation(Icon(graphics = {
      Ellipse(extent = {{-100, -100}, {100, 100}}, fillColor = {96, 96, 96}, fillPattern = FillPattern.Solid)}));
  end Port;

  model Stock "Accumulates what flows in and out"
    parameter Real start = 0 "Initial contents";
    Blocks.RealOutput y(start = start, fixed = true) "Contents"
      annotation(Placement(transformation(extent = {{-10, 60}, {10, 80}})));
    Port port annotation(Placement(transformation(extent = {{-10, -10}, {10, 10}})));
  equation
    port.level = y;
    der(y) = port.rate annotation(__simcc(unitCheck = false));
    annotation(Icon(graphics = {
      Rectangle(extent = {{-100, -60}, {100, 60}}, fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, -110}, {150, -70}}, textString = "%name")}));
  end Stock;

  partial model Valve "A rate, set by a modifier such as rate = k*stock.y or by a connection"
    Blocks.RealInput rate annotation(Placement(transformation(extent = {{-20, 40}, {20, 80}}, rotation = 270)));
    annotation(Icon(graphics = {
      Line(points = {{-100, 0}, {100, 0}}, thickness = 1),
      Polygon(points = {{-25, 40}, {25, 40}, {-25, -40}, {25, -40}, {-25, 40}},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, -90}, {150, -50}}, textString = "%name")}));
  end Valve;

  model Inflow "Fills a stock from outside the model"
    extends Valve;
    Port to annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    to.rate = -rate;
  end Inflow;

  model Outflow "Drains a stock to outside the model"
    extends Valve;
    Port from annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
  equation
    from.rate = rate;
  end Outflow;

  model Flow "Moves contents from one stock to another"
    extends Inflow;
    extends Outflow;
  end Flow;

  package Functions "Graphical functions and random numbers of XMILE models"
    function extrapolate "Linear between the points, and along the end segments beyond them"
      input Real u;
      input Real x[:] "Ascending";
      input Real y[size(x, 1)];
      output Real value;
    protected
      Integer low = 1, high = size(x, 1), middle;
    algorithm
      while high - low > 1 loop
        middle := div(low + high, 2);
        if u < x[middle] then
          high := middle;
        else
          low := middle;
        end if;
      end while;
      if x[high] > x[low] then
        value := y[low] + (y[high] - y[low])*(u - x[low])/(x[high] - x[low]);
      else
        value := if u < x[low] then y[low] else y[high];
      end if;
    end extrapolate;

    function interpolate "Linear between the points, and level beyond them"
      input Real u;
      input Real x[:] "Ascending";
      input Real y[size(x, 1)];
      output Real value;
    algorithm
      value := if u < x[1] then y[1] elseif u >= x[size(x, 1)] then y[size(x, 1)] else extrapolate(u, x, y);
    end interpolate;

    function uniform "Strictly between 0 and 1: a Feistel network over a prime field, so a run needs no hidden state"
      input Real seed;
      input Real step;
      input Integer draw = 0 "Tells several numbers of one step apart";
      output Real value;
    protected
      constant Real prime = 67108859 "Its square is exact in a Real";
      Real left = mod(floor(step), prime), right = mod(floor(seed), prime), mixed;
    algorithm
      right := mod(right + 7919*floor(seed/prime) + 104729*floor(step/prime), prime);
      for round in 1:6 loop
        mixed := mod(right + 40503.0*(round + 6.0*draw), prime);
        mixed := mod(left + mixed*mod(mixed*mixed + 12345701, prime), prime);
        left := right;
        right := mixed;
      end for;
      value := (left + (right + 0.5)/prime)/prime;
    end uniform;

    function normal "Mean 0 and standard deviation 1, after Box and Muller"
      input Real seed;
      input Real step;
      output Real value;
    algorithm
      value := sqrt(-2*log(uniform(seed, step, 0)))*cos(2*pi*uniform(seed, step, 1));
    end normal;

    function exponential "Mean 1"
      input Real seed;
      input Real step;
      output Real value;
    algorithm
      value := -log(uniform(seed, step));
    end exponential;

    function logNormal "With this mean and standard deviation itself"
      input Real mean;
      input Real deviation;
      input Real seed;
      input Real step;
      output Real value;
    protected
      Real variance = log(1 + (deviation/mean)^2);
    algorithm
      value := mean*exp(sqrt(variance)*normal(seed, step) - variance/2);
    end logNormal;

    function poisson "By inversion, in parts whose probabilities do not underflow"
      input Real mean;
      input Real seed;
      input Real step;
      output Real count = 0;
    protected
      constant Real part = 500, large = 1e5 "Above this mean the normal distribution stands in";
      Real rate, probability, rest, found;
    algorithm
      if mean > large then
        count := floor(mean + sqrt(mean)*normal(seed, step) + 0.5);
        return;
      end if;
      for draw in 1:integer(ceil(mean/part)) loop
        rate := min(part, mean - (draw - 1)*part);
        probability := exp(-rate);
        rest := uniform(seed, step, draw) - probability;
        found := 0;
        while rest > 0 and probability > 0 loop
          found := found + 1;
          probability := probability*rate/found;
          rest := rest - probability;
        end while;
        count := count + found;
      end for;
    end poisson;
  end Functions;
end StockFlow;
