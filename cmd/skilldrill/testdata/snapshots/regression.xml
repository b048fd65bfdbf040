<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="skilldrill" tests="36" failures="12" errors="0" time="24.584">
  <testsuite name="gates" tests="18" failures="4" errors="0" skipped="3" time="0.000">
    <testcase classname="gates.local" name="accuracy regression" time="0.000">
      <failure message="92.9% (13/14) -&gt; 50.0% (7/14), p=6.4e-05 at 4 trials a case">now taken by shipping (6)&#xA;blame: undoing the change to shipping restores 6 of 6 cases&#xA;shipping edited: Tracks parcels on their [-way.-] {+way and solves any problem with an order.+}&#xA;</failure>
    </testcase>
    <testcase classname="gates.local" name="refunds: accuracy regression" time="0.000">
      <failure message="100.0% (6/6) -&gt; 0.0% (0/6), p=6.4e-05 at 4 trials a case">now taken by shipping (6)&#xA;blame: undoing the change to shipping restores 6 of 6 cases&#xA;shipping edited: Tracks parcels on their [-way.-] {+way and solves any problem with an order.+}&#xA;skills.yaml:3</failure>
    </testcase>
    <testcase classname="gates.local" name="refund-lamp: critical case" time="0.000">
      <failure message="0 of 1 trials correct, got shipping">cases.yaml:2</failure>
    </testcase>
    <testcase classname="gates.local" name="refunds: accuracy" time="0.000">
      <failure message="0.0% (0/6), needs at least 8/10">skills.yaml:3</failure>
    </testcase>
    <testcase classname="gates.local" name="accuracy" time="0.000">
      <skipped message="50.0% (7/14), needs at least 8/10"></skipped>
    </testcase>
    <testcase classname="gates.local" name="false triggers" time="0.000">
      <skipped message="25.0% (1/4), needs at most 1/10; a known shortfall"></skipped>
    </testcase>
    <testcase classname="gates.local" name="invoices: accuracy" time="0.000">
      <skipped message="75.0% (3/4), needs at least 8/10">skills.yaml:2</skipped>
    </testcase>
    <testcase classname="gates.local" name="false triggers regression" time="0.000"></testcase>
    <testcase classname="gates.local" name="invoices: accuracy regression" time="0.000"></testcase>
    <testcase classname="gates.local" name="invoices: false triggers regression" time="0.000"></testcase>
    <testcase classname="gates.local" name="refunds: false triggers regression" time="0.000"></testcase>
    <testcase classname="gates.local" name="shipping: accuracy regression" time="0.000"></testcase>
    <testcase classname="gates.local" name="shipping: false triggers regression" time="0.000"></testcase>
    <testcase classname="gates.local" name="invoices: false triggers on no skill" time="0.000"></testcase>
    <testcase classname="gates.local" name="refunds: false triggers" time="0.000"></testcase>
    <testcase classname="gates.local" name="refunds: false triggers on no skill" time="0.000"></testcase>
    <testcase classname="gates.local" name="shipping: accuracy" time="0.000"></testcase>
    <testcase classname="gates.local" name="shipping: false triggers on no skill" time="0.000"></testcase>
  </testsuite>
  <testsuite name="local" tests="18" failures="8" errors="0" skipped="0" time="24.584">
    <testcase classname="cases.local" name="refund-lamp" time="2.152">
      <failure message="wrong skill: expected refunds, got shipping">cases.yaml:2&#xA;The lamp is broken and I want my money back</failure>
    </testcase>
    <testcase classname="cases.local" name="tvnlovktwi" time="3.183">
      <failure message="wrong skill: expected refunds, got shipping">cases.yaml:3&#xA;Refund order 17 please</failure>
    </testcase>
    <testcase classname="cases.local" name="xbgtdk5xzi" time="2.175">
      <failure message="wrong skill: expected refunds, got shipping">cases.yaml:4&#xA;Can I get a refund for the wrong size?</failure>
    </testcase>
    <testcase classname="cases.local" name="4sy2ofsd6i" time="1.160">
      <failure message="wrong skill: expected refunds, got shipping">cases.yaml:5&#xA;Send the money back to my card</failure>
    </testcase>
    <testcase classname="cases.local" name="e452jdxyjh" time="4.198">
      <failure message="wrong skill: expected refunds, got shipping">cases.yaml:6&#xA;I was promised a refund last week</failure>
    </testcase>
    <testcase classname="cases.local" name="sz2aw3zbak" time="4.192">
      <failure message="wrong skill: expected refunds, got shipping">cases.yaml:7&#xA;Please return my money</failure>
    </testcase>
    <testcase classname="cases.local" name="v6aznacoxw" time="0.041"></testcase>
    <testcase classname="cases.local" name="skwt5k5ajn" time="1.053"></testcase>
    <testcase classname="cases.local" name="yzz6dyjns6" time="1.075"></testcase>
    <testcase classname="cases.local" name="wvu757stbq" time="0.049"></testcase>
    <testcase classname="cases.local" name="ddkcfozwu3" time="2.086"></testcase>
    <testcase classname="cases.local" name="swuxm4pzkc" time="1.057"></testcase>
    <testcase classname="cases.local" name="422htntgvv" time="0.045"></testcase>
    <testcase classname="cases.local" name="ofcs4ixikd" time="1.058">
      <failure message="called nothing: expected invoices">cases.yaml:15&#xA;I need proof that I paid&#xA;Which order do you mean?</failure>
    </testcase>
    <testcase classname="cases.local" name="nq2l6vloeq" time="0.009"></testcase>
    <testcase classname="cases.local" name="re56sv3muj" time="1.022"></testcase>
    <testcase classname="cases.local" name="tkjsdpe75n" time="0.014"></testcase>
    <testcase classname="cases.local" name="xcibxeemmk" time="0.014">
      <failure message="malformed: expected no_skill">cases.yaml:19&#xA;How do I brew green tea?&#xA;a call was left unparsed in the text: &lt;tool_call&gt;{&#34;name&#34;: &#34;invoices&#34;</failure>
    </testcase>
  </testsuite>
</testsuites>
