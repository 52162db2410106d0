from regionwise.runner.cli import main

main()
