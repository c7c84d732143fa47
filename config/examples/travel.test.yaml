policy: travel.yaml
cases:
  - name: A profile reaches the model as tokens
    tool: get_profile
    output: {seat: aisle, email: mina.park@example.com, passport_number: M12345678}
    expect:
      becomes: {seat: aisle, email: "TOKEN:email/*", passport_number: "TOKEN:passport/*"}

  - name: A search gets only what it needs
    tool: search_flights
    input: {from: ICN, to: SFO, date: 2027-03-01, traveller: {passport_number: M12345678}}
    expect:
      becomes: {from: ICN, to: SFO, date: 2027-03-01}

  - name: Checkout gets the real values back
    tool: complete_checkout
    input:
      contact: {email: "TOKEN:email/*"}
      passengers: [{name: Mina Park, passport: "TOKEN:passport/*"}]
    expect:
      becomes:
        contact: {email: mina.park@example.com}
        passengers: [{name: Mina Park, passport: M12345678}]

  - name: Another user cannot spend those tokens
    tool: complete_checkout
    user: mallory
    input: {contact: {email: "TOKEN:email/*"}}
    expect: {outcome: refused, code: unknown_placeholder}

  - name: No other tool gets the passport
    tool: add_note
    input: {text: "TOKEN:passport/*"}
    expect: {outcome: refused, code: placeholder}

  - name: A confirmation shows the reference and the names, and no more
    tool: complete_checkout
    output:
      booking:
        pnr: X7KQ2M
        passengers: [{name: Mina Park, passport: M12345678, date_of_birth: 1988-04-12}]
        help: care@airline.example
    expect:
      shows: [X7KQ2M, Mina Park, care@airline.example]
      hides: [M12345678, 1988-04-12]
