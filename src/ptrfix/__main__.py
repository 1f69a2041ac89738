from ptrfix.cli.main import main

main()
