package Resources "MLS 13.5: simcc itself resolves the URI that is given to loadResource"
  model Path
    parameter String path = ModelicaServices.ExternalReferences.loadResource("modelica://Resources/data/table.txt");
  end Path;
end Resources;

package ModelicaServices
  package ExternalReferences
    function loadResource
      input String uri;
      output String path;
    algorithm
      path := "not resolved";
    end loadResource;
  end ExternalReferences;
end ModelicaServices;
// run: show flat Resources.Path
// expect: /data/table.txt"
// absent: modelica://
