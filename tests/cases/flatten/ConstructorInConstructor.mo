package Distances "MLS 14.3: inside a constructor, another record's overloaded constructors still apply"
  operator record Length
    Real metres;
    encapsulated operator 'constructor'
      function fromKilometres
        import Distances.Length;
        input Real kilometres;
        output Length length = Length(1000*kilometres);
      algorithm
      end fromKilometres;
    end 'constructor';
  end Length;
  operator record Trip
    Real metres;
    encapsulated operator 'constructor'
      function thereAndBack
        import Distances.{Length, Trip};
        input Real kilometres;
        output Trip trip;
      protected
        Length oneWay = Length(kilometres);
      algorithm
        trip := Trip(2*oneWay.metres);
      end thereAndBack;
    end 'constructor';
  end Trip;
  model Commute
    Trip trip = Trip(time);
  end Commute;
end Distances;
// run: run Distances.Commute
// always: trip.metres = 2000*time
