model InfectionStocks "An infection moves people from one stock to another"
  import Simcc.StockFlow.*;
  parameter Real contact = 0.05;
  Stock healthy(start = 100), infected(start = 1);
  Flow infections(rate = contact*healthy.y*infected.y);
equation
  connect(healthy.port, infections.from);
  connect(infections.to, infected.port);
  annotation(experiment(StopTime = 2));
end InfectionStocks;

// run: run
// always: infected.y = 101/(1 + 100*exp(-5.05*time))
