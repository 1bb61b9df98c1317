model BusFlowLeftOpen "MLS 9.2: a flow on a bus is zero in a component that does not connect it"
  connector Pin
    Real v;
    flow Real i;
  end Pin;
  expandable connector Bus
  end Bus;
  model Source
    Pin pin;
  equation
    pin.v = 3 + pin.i;
  end Source;
  model Load
    Pin pin;
  equation
    pin.v = 2*pin.i;
  end Load;
  model Supply
    Bus bus;
    Source used, spare;
  equation
    connect(used.pin, bus.used);
    connect(spare.pin, bus.spare);
  end Supply;
  model Consumer
    Bus bus;
    Load load;
  equation
    connect(bus.used, load.pin);
  end Consumer;
  Supply supply;
  Consumer consumer;
equation
  connect(supply.bus, consumer.bus);
end BusFlowLeftOpen;
// run: run
// always: consumer.load.pin.i = 1
// always: supply.spare.pin.v = 3
