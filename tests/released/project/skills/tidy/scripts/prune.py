if input("Delete old scans? ") == "y":
    print("deleting")
