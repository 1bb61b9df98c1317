model GrowthStocks "Exponential growth, as a stock and a flow"
  import Simcc.StockFlow.*;
  parameter Real r = 0.1 "Growth rate";
  Stock population(start = 100);
  Inflow births(rate = r*population.y);
equation
  connect(births.to, population.port);
  annotation(experiment(StopTime = 30));
end GrowthStocks;

// run: run
// always: population.y = 100*exp(0.1*time)
