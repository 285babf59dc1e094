from wikiprobe.cli import console

console()
