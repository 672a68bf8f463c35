<All><ProductInfo><Id>0xf001</Id><Name>Mine</Name><Name>M1</Name><DatabaseKey>K</DatabaseKey></ProductInfo>
<HardwareLayout gpu="Mine"><CounterBlock type="Tiler" bank="0"><Counter name="A" index="4" shift="1"/></CounterBlock></HardwareLayout>
<CounterInfo><MachineName>B</MachineName><SourceName>A</SourceName><SourceAlias>C</SourceAlias><GroupName>D</GroupName><GroupHumanName>e</GroupHumanName><Units>f</Units><GPU>K</GPU></CounterInfo>
<CounterInfo><MachineName>G</MachineName><Equation>B * 2</Equation><ShortDescription>H.</ShortDescription></CounterInfo></All>
