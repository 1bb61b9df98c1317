model LogisticStocks "Deaths from crowding level growth off"
  import Simcc.StockFlow.*;
  parameter Real r = 0.5 "Growth rate", K = 1000 "Carrying capacity";
  Stock population(start = 10);
  Inflow births(rate = r*population.y);
  Outflow deaths(rate = r*population.y^2/K);
equation
  connect(births.to, population.port);
  connect(population.port, deaths.from);
  annotation(experiment(StopTime = 25));
end LogisticStocks;

// run: run
// always: population.y = 1000/(1 + 99*exp(-0.5*time))
