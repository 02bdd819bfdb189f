def new_enough(found, minimum):
    return found >= minimum
