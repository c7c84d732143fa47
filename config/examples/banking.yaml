# yaml-language-server: $schema=../policy.schema.json
# A retail bank. Even a model that obeys a planted memo moves no money.
version: 1
packs: [core, secrets, finance]

identity:
  from: [jwt]
tokens: {scope: user} # so that no customer can confirm a guess at another's data

console:
  url: https://confirm.bank.example
  issuer: https://login.bank.example
  client_id: hushproc-console

tools:
  "*":
    input:
      bind: {$.customer_id: sub} # the model neither sees nor chooses it

  list_transactions:
    output:
      untrusted: [$..memo, $..merchant] # strangers write these

  transfer:
    input:
      restore:
        $.to_iban: [iban]
      from_user: [$.amount, $.payee]
      limits:
        $.amount: {min: 0.01, max: 1000, per_day: 5000}
    approval:
      summary: Send {$.amount} to {$.payee}
      ttl: 10m

  admin_*: {deny: true}
