from regionwise.project.cli import main

main()
