model LeakingJarStocks "A jar loses a tenth of its contents per unit of time"
  import Simcc.StockFlow.*;
  parameter Real fraction = 0.1;
  Stock jar(start = 40);
  Outflow leak(rate = fraction*jar.y);
equation
  connect(jar.port, leak.from);
  annotation(experiment(StopTime = 40));
end LeakingJarStocks;

// run: run
// always: jar.y = 40*exp(-0.1*time)
